/** The pages on which an admin sets up the tenant. An auditor reads them, with their forms disabled. */
@NullMarked
package dev.merlon.console.settings;

import org.jspecify.annotations.NullMarked;
