/** Imports another server's findings, and lets real scans take them over. */
@NullMarked
package dev.merlon.imports.migration;

import org.jspecify.annotations.NullMarked;
