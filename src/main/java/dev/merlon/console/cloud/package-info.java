/** The pages of cloud accounts and their audits. */
@NullMarked
package dev.merlon.console.cloud;

import org.jspecify.annotations.NullMarked;
