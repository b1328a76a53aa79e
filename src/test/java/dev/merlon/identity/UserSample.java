package dev.merlon.identity;

import dev.merlon.testing.Client;
import dev.merlon.testing.Route;
import dev.merlon.testing.Sample;
import dev.merlon.testing.Server;
import dev.merlon.testing.TenantFixture;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A user with three tokens: one to call with, and one for each route that revokes a token. */
class UserSample implements Sample {
    @Override
    public void fill(Client admin, Map<String, String> ids) {
        Client user = admin.asNewUser(
                Map.of("email", TenantFixture.MARK + "@example.com", "name", TenantFixture.MARK, "role", "security"));
        ids.put("userId", user.callerId());
        ids.put("userToken", user.token());
        // Only the console makes saved views.
        Server.shared()
                .sql("insert into saved_view values ('%s', gen_random_uuid(), '%s', '%s', 'severity=HIGH')"
                        .formatted(ids.get("tenantId"), ids.get("userId"), TenantFixture.MARK));
        for (String name : List.of("tokenId", "ownTokenId")) {
            ids.put(
                    name,
                    user.post("/me/tokens", Map.of("name", TenantFixture.MARK)).okString("/personalToken/id"));
        }
    }

    @Override
    public String idName(String variable, Route route) {
        return variable.equals("tokenId") && route.isAboutTheCaller() ? "ownTokenId" : null;
    }

    @Override
    public Map<String, Object> body(Route route, TenantFixture holdings) {
        return switch (route.bodyType().map(Class::getSimpleName).orElse("")) {
            case "NewUser" -> Map.of("email", UUID.randomUUID() + "@example.com", "role", "developer");
            case "UserChanges", "NewPersonalToken" -> Map.of("name", "new-" + UUID.randomUUID());
            default -> null;
        };
    }

    @Override
    public boolean isPersonal(Route route) {
        return route.isAboutTheCaller();
    }
}
