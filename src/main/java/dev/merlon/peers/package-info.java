/** Dependency-Track's projects and DefectDojo's tests, as views of repositories, branches and streams. */
@NullMarked
package dev.merlon.peers;

import org.jspecify.annotations.NullMarked;
