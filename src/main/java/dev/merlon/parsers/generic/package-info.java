/** Parses the generic JSON and CSV format, in which people and in-house tools list findings. */
@NullMarked
package dev.merlon.parsers.generic;

import org.jspecify.annotations.NullMarked;
