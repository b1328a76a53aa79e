/** Parses SonarQube's issues and security hotspots. */
@NullMarked
package dev.merlon.parsers.sonarqube;

import org.jspecify.annotations.NullMarked;
