/** Parses GitLab's security reports. */
@NullMarked
package dev.merlon.parsers.gitlab;

import org.jspecify.annotations.NullMarked;
