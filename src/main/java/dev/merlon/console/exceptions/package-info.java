/** The pages of requests for exceptions, and of allowlists that expire soon. */
@NullMarked
package dev.merlon.console.exceptions;

import org.jspecify.annotations.NullMarked;
