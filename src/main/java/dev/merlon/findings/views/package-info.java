/** The filters that users have named, to come back to them. */
@NullMarked
package dev.merlon.findings.views;

import org.jspecify.annotations.NullMarked;
