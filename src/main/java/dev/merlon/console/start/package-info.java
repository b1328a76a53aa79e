/** The pages of the first five minutes: the first report, a CI job and sample data. */
@NullMarked
package dev.merlon.console.start;

import org.jspecify.annotations.NullMarked;
