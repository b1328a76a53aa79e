/** Sample data: a made-up history that fills the console, and that can be removed again. */
@NullMarked
package dev.merlon.sample;

import org.jspecify.annotations.NullMarked;
