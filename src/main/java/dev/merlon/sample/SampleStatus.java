package dev.merlon.sample;

/** How far a tenant's sample data has been loaded. */
public record SampleStatus(int stepsDone, int steps, boolean hasFailed) {
    public boolean isLoading() {
        return !hasFailed && stepsDone < steps;
    }
}
