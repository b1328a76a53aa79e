/** Stores which findings were migrated from another server, and what became of them. */
@NullMarked
package dev.merlon.findings.migration;

import org.jspecify.annotations.NullMarked;
