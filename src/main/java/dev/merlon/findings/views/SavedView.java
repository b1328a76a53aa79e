package dev.merlon.findings.views;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** A query of the findings screen, under a name. Only its user sees it. */
@Entity
public class SavedView {
    @Id
    private UUID id;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private UUID userId;

    private String name;
    private String query;

    protected SavedView() {}

    SavedView(UUID id, UUID userId, String name, String query) {
        this.id = id;
        this.userId = userId;
        this.name = name;
        this.query = query;
    }

    public UUID id() {
        return id;
    }

    public String name() {
        return name;
    }

    public String query() {
        return query;
    }
}
