/** The overview: whether things are getting better, and who is behind. */
@NullMarked
package dev.merlon.console.overview;

import org.jspecify.annotations.NullMarked;
