package dev.merlon.findings.views;

import java.util.List;
import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;

interface SavedViewRepository extends JpaRepository<SavedView, UUID> {
    List<SavedView> findByUserIdOrderByName(UUID userId);

    void deleteByUserIdAndId(UUID userId, UUID id);
}
