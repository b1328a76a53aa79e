/** Parses Bandit's JSON. */
@NullMarked
package dev.merlon.parsers.bandit;

import org.jspecify.annotations.NullMarked;
