package dev.merlon.api.imports;

import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.web.Reply;
import dev.merlon.peers.PeerAliasService;
import dev.merlon.peers.PeerAliases;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Imports")
class PeerAliasController {
    record AliasReply(int registered) implements Reply {}

    private final PeerAliasService aliases;

    PeerAliasController(PeerAliasService aliases) {
        this.aliases = aliases;
    }

    @PostMapping("/imports/aliases")
    @Requires(Permission.IMPORT)
    @Operation(summary = "Register the ids that projects, engagements and tests had in Dependency-Track or DefectDojo")
    AliasReply registerAliases(@RequestBody PeerAliases body, Caller caller) {
        return new AliasReply(aliases.register(body, caller));
    }
}
