package dev.merlon.platform;

import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.config.BootstrapMode;
import org.springframework.web.bind.annotation.RestController;

/**
 * Shortens the start by making controllers and JPA repositories at their first use. Spring Boot's own setting for lazy
 * repositories would also start Hibernate on another thread, which can deadlock with the making of a lazy bean.
 */
@Configuration(proxyBeanMethods = false)
@EnableJpaRepositories(basePackages = "dev.merlon", bootstrapMode = BootstrapMode.LAZY)
class LazyBeans {
    private LazyBeans() {}

    @Bean
    static BeanFactoryPostProcessor controllersAreLazy() {
        return beans -> {
            for (String name : beans.getBeanDefinitionNames()) {
                if (beans.getBeanDefinition(name) instanceof AnnotatedBeanDefinition bean
                        && bean.getFactoryMethodMetadata() == null
                        && bean.getMetadata().hasAnnotation(RestController.class.getName())) {
                    bean.setLazyInit(true);
                }
            }
        };
    }
}
