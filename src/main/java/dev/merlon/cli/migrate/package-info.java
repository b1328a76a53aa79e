/** Reads DefectDojo or Dependency-Track, and sends its findings to Merlon. */
@NullMarked
package dev.merlon.cli.migrate;

import org.jspecify.annotations.NullMarked;
