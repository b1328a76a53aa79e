/** Parses kube-bench's JSON. */
@NullMarked
package dev.merlon.parsers.kubebench;

import org.jspecify.annotations.NullMarked;
