/** The pages of repositories, their scans, imports and pull requests. */
@NullMarked
package dev.merlon.console.repositories;

import org.jspecify.annotations.NullMarked;
