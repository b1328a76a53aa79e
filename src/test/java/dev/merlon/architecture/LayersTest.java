package dev.merlon.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleNameEndingWith;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.stereotype.Repository;
import org.springframework.stereotype.Service;
import org.springframework.web.bind.annotation.RestController;

class LayersTest {
    /** The packages under {@code dev.merlon}, from the bottom up. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("cli", "domain", "redaction"),
            List.of("infra"),
            List.of("parsers", "tenancy"),
            List.of("audit"),
            List.of("mail"),
            List.of("identity"),
            List.of("leaks"),
            List.of("catalog"),
            List.of("inventory", "events", "integrations"),
            List.of("findings"),
            List.of("imports"),
            List.of("advisories", "licenses", "peers"),
            List.of("autofix", "pullrequests", "tickets", "webhooks"),
            List.of("actions", "llm", "cloud"),
            List.of("applications", "signin"),
            List.of("notices", "pentest", "program"),
            List.of("ops", "sample"),
            List.of("api", "console"));

    static Stream<String> packages() {
        return LAYERS.stream().flatMap(List::stream);
    }

    @Test
    void everyPackageHasALayer() {
        classes()
                .that()
                .resideOutsideOfPackage("dev.merlon")
                .should()
                .resideInAnyPackage(patterns(packages()))
                .check(MainClasses.ALL);
    }

    @ParameterizedTest
    @MethodSource("packages")
    void aPackageUsesOnlyLowerLayers(String name) {
        Stream<String> notBelow = LAYERS.stream()
                .dropWhile(layer -> !layer.contains(name))
                .flatMap(List::stream)
                .filter(other -> !other.equals(name));
        noClasses()
                .that()
                .resideInAPackage("dev.merlon." + name + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(patterns(notBelow))
                .check(MainClasses.ALL);
    }

    @Test
    void parsersAndValueTypesNeedNeitherSpringNorInfrastructure() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.merlon.domain..", "dev.merlon.redaction..", "dev.merlon.parsers..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "jakarta..", "dev.merlon.infra..")
                .check(MainClasses.ALL);
    }

    @Test
    void theClientUsesOnlyWhatItsJarHolds() {
        classes()
                .that()
                .resideInAPackage("dev.merlon.cli..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.merlon.cli..", "java..", "picocli..", "tools.jackson.core..", "org.jspecify..")
                .check(MainClasses.ALL);
    }

    @Test
    void theServerDoesNotUseTheClient() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.merlon.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.merlon.cli..")
                .check(MainClasses.ALL);
    }

    @Test
    void controllersLiveInTheApi() {
        classes()
                .that()
                .areAnnotatedWith(RestController.class)
                .should()
                .resideInAPackage("dev.merlon.api..")
                .andShould()
                .haveSimpleNameEndingWith("Controller")
                .check(MainClasses.ALL);
    }

    @Test
    void theApiAndTheConsoleHoldNoServiceOrRepository() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.merlon.api..", "dev.merlon.console..")
                .should()
                .beAnnotatedWith(Service.class)
                .orShould()
                .beAnnotatedWith(Repository.class)
                .check(MainClasses.ALL);
    }

    @Test
    void theApiAndTheConsoleCallServicesAndNeverRepositories() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.merlon.api..", "dev.merlon.console..")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.merlon..")
                        .and(simpleNameEndingWith("Repository"))
                        .and(not(type(dev.merlon.catalog.Repository.class)))
                        .and(not(JavaClass.Predicates.RECORDS)))
                .check(MainClasses.ALL);
    }

    @Test
    void noTwoTopLevelClassesShareAName() {
        assertThat(MainClasses.ALL.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(MainClasses.ALL.stream().map(JavaClass::getPackage).distinct())
                .isNotEmpty()
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }

    private static String[] patterns(Stream<String> names) {
        return names.map(name -> "dev.merlon." + name + "..").toArray(String[]::new);
    }
}
