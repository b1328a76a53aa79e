/** Parses Dependabot alerts, as GitHub's REST and GraphQL APIs return them. */
@NullMarked
package dev.merlon.parsers.dependabot;

import org.jspecify.annotations.NullMarked;
