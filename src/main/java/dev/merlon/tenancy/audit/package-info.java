/** The audit log: who administered a tenant, and who read its secrets. */
@NullMarked
package dev.merlon.tenancy.audit;

import org.jspecify.annotations.NullMarked;
