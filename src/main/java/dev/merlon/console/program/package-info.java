/** The pages of campaigns and threat investigations. */
@NullMarked
package dev.merlon.console.program;

import org.jspecify.annotations.NullMarked;
