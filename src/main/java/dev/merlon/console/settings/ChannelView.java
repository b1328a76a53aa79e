package dev.merlon.console.settings;

import dev.merlon.notices.ChannelService;
import dev.merlon.notices.ChannelType;
import dev.merlon.notices.NoticeChannel;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A channel's settings as its form shows them. Of a webhook's URL it has only the host. A new channel has no id. */
public record ChannelView(
        @Nullable UUID id,
        ChannelType type,
        String name,
        @Nullable String host,
        @Nullable String address,
        List<UUID> teamIds) {
    static ChannelView of(NoticeChannel channel, ChannelService channels) {
        return new ChannelView(
                channel.id(),
                channel.type(),
                channel.name(),
                channels.hostOf(channel),
                channel.address(),
                channel.teamIds());
    }

    static ChannelView blank(ChannelType type) {
        return new ChannelView(null, type, "", null, null, List.of());
    }

    public String url() {
        return ChannelSettingsController.PATH + (id == null ? "" : "/" + id);
    }
}
