package dev.merlon.findings;

import java.util.Locale;

/** Why a finding was closed or archived without proof of a fix. The constant names are stored. */
public enum AbsenceReason {
    /** The package is unchanged, but the scanner no longer reports the advisory. */
    NO_LONGER_REPORTED,
    /** The package is unchanged, but its advisories have been withdrawn. */
    WITHDRAWN,
    /** No scan has covered it for 30 days. */
    NO_LONGER_SCANNED,
    /** It was migrated, and a real finding with another id has taken its place. */
    MERGED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
