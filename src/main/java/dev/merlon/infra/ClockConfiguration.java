package dev.merlon.infra;

import java.time.Clock;
import java.time.ZoneOffset;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class ClockConfiguration {
    /** Ticks in milliseconds, so that a time reads the same before and after it is stored. */
    @Bean
    Clock clock() {
        return SampleReplay.over(Clock.tickMillis(ZoneOffset.UTC));
    }
}
