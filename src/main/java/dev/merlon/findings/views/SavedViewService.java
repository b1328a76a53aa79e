package dev.merlon.findings.views;

import dev.merlon.domain.Ids;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
public class SavedViewService {
    private static final int MAX_VIEWS = 50;
    private static final int MAX_NAME_LENGTH = 60;
    private static final int MAX_QUERY_LENGTH = 8000;

    private final SavedViewRepository views;
    private final Clock clock;

    SavedViewService(SavedViewRepository views, Clock clock) {
        this.views = views;
        this.clock = clock;
    }

    @Transactional(readOnly = true)
    public List<SavedView> findAllOf(UUID userId) {
        return views.findByUserIdOrderByName(userId);
    }

    /** Replaces the user's view of that name, if there is one. */
    public void save(UUID userId, String givenName, String query) {
        String name = Validate.name("name", givenName, MAX_NAME_LENGTH);
        List<SavedView> others = findAllOf(userId);
        SavedView replaced = others.stream()
                .filter(view -> view.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
        if (replaced == null && others.size() >= MAX_VIEWS) {
            throw MerlonException.conflict("you have " + MAX_VIEWS + " saved views; delete one first");
        }
        UUID id = replaced == null ? Ids.newId(clock.instant()) : replaced.id();
        views.save(new SavedView(id, userId, name, Validate.optionalText("the filter", query, MAX_QUERY_LENGTH)));
    }

    public void delete(UUID userId, String id) {
        Ids.parse(id).ifPresent(parsed -> views.deleteByUserIdAndId(userId, parsed));
    }
}
