/** The pages of packages and advisories, and the exchange of SBOMs and VEX documents. */
@NullMarked
package dev.merlon.console.packages;

import org.jspecify.annotations.NullMarked;
