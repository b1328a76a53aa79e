/** Parses cargo-audit's JSON. */
@NullMarked
package dev.merlon.parsers.cargo;

import org.jspecify.annotations.NullMarked;
