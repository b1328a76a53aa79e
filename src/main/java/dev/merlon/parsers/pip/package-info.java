/** Parses pip-audit's JSON. */
@NullMarked
package dev.merlon.parsers.pip;

import org.jspecify.annotations.NullMarked;
