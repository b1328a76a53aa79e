/** Parses Amazon Inspector's findings. */
@NullMarked
package dev.merlon.parsers.inspector;

import org.jspecify.annotations.NullMarked;
