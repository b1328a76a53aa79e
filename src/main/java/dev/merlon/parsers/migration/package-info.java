/** Parses the findings that DefectDojo and Dependency-Track export. */
@NullMarked
package dev.merlon.parsers.migration;

import org.jspecify.annotations.NullMarked;
