/** Parses the audits of npm, pnpm and Yarn, which all ask an npm registry for advisories. */
@NullMarked
package dev.merlon.parsers.npm;

import org.jspecify.annotations.NullMarked;
