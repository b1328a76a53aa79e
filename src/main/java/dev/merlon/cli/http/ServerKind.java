package dev.merlon.cli.http;

import java.util.Locale;

/** The products that the client calls: how each takes its token, and where the user gives that and its address. */
public enum ServerKind {
    MERLON("Merlon", "MERLON_URL", "MERLON_TOKEN", "Authorization", "Bearer ", "error"),
    DEFECTDOJO("DefectDojo", "--defectdojo", "DEFECTDOJO_TOKEN", "Authorization", "Token ", "detail"),
    DEPENDENCY_TRACK("Dependency-Track", "--dependency-track", "DEPENDENCY_TRACK_TOKEN", "X-Api-Key", "", "detail");

    private final String product;
    private final String addressSetting;
    private final String tokenVariable;
    private final String tokenHeader;
    private final String tokenPrefix;
    private final String errorField;

    ServerKind(
            String product,
            String addressSetting,
            String tokenVariable,
            String tokenHeader,
            String tokenPrefix,
            String errorField) {
        this.product = product;
        this.addressSetting = addressSetting;
        this.tokenVariable = tokenVariable;
        this.tokenHeader = tokenHeader;
        this.tokenPrefix = tokenPrefix;
        this.errorField = errorField;
    }

    public String tokenVariable() {
        return tokenVariable;
    }

    String product() {
        return product;
    }

    String addressSetting() {
        return addressSetting;
    }

    String tokenHeader() {
        return tokenHeader;
    }

    String tokenPrefix() {
        return tokenPrefix;
    }

    /** Returns the field of an error response that has its message. */
    String errorField() {
        return errorField;
    }

    String exampleUrl() {
        return "https://" + product.toLowerCase(Locale.ROOT) + ".example";
    }
}
