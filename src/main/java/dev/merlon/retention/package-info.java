/** Removes old events and what long-retired branches left behind, where the operator has asked for that. */
@NullMarked
package dev.merlon.retention;

import org.jspecify.annotations.NullMarked;
