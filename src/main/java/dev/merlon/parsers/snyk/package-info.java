/** Parses the JSON of Snyk Open Source, Snyk Container and Snyk IaC. */
@NullMarked
package dev.merlon.parsers.snyk;

import org.jspecify.annotations.NullMarked;
