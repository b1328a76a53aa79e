/** The screens on which people read and triage findings. */
@NullMarked
package dev.merlon.console.findings;

import org.jspecify.annotations.NullMarked;
