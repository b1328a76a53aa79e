/** What an export of DefectDojo or Dependency-Track says about its findings. */
@NullMarked
package dev.merlon.domain.migration;

import org.jspecify.annotations.NullMarked;
