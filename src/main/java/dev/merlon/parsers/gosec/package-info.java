/** Parses gosec's JSON. */
@NullMarked
package dev.merlon.parsers.gosec;

import org.jspecify.annotations.NullMarked;
