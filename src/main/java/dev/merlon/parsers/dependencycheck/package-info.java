/** Parses the reports of OWASP Dependency-Check. */
@NullMarked
package dev.merlon.parsers.dependencycheck;

import org.jspecify.annotations.NullMarked;
