package dev.merlon.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Counts;
import dev.merlon.testing.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the findings of generic files change from one import to the next. */
class GenericImportsTest {
    private final Client tenant = Server.newTenant();

    @ParameterizedTest
    @ValueSource(strings = {"a.py,", ",https://shop.example/a", ","})
    void aFindingKeepsItsIdWhenItIsRewordedAndClosesWhenItLeavesTheList(String place) {
        upload("", "PT-1,Old title,High,,Text," + place, "2,Two,Low,,Text," + place, "3,Three,Low,,Text," + place);

        assertThat(upload("", "PT-1,New title,Low,,Other," + place, "2,THREE,Low,,Other," + place))
                .isEqualTo(new Counts(0, 2, 0, 1));
    }

    @Test
    void anUnrelatedListClosesNothingEvenWhenItIsSentAgain() {
        upload("", ",Pentest one,High,,,a.py,", ",Pentest two,High,,,,https://shop.example/");

        assertThat(upload("", ",Bounty one,Low,,,b.py,", ",Bounty two,Low,,,b.py,"))
                .isEqualTo(new Counts(2, 0, 0, 0));
        assertThat(upload("", ",Bounty one,Low,,,b.py,")).isEqualTo(new Counts(0, 1, 0, 1));
        assertThat(upload("", ",Pentest one,High,Fixed,,a.py,")).isEqualTo(new Counts(0, 0, 0, 1));
    }

    @Test
    void aListWithACategoryClosesAllThatItLacks() {
        upload("&category=spring", ",One,High,,,a.py,", ",Two,High,,,,https://shop.example/");

        assertThat(upload("&category=autumn")).isEqualTo(new Counts(0, 0, 0, 0));
        assertThat(upload("&category=spring", ",Three,Low,,,b.py,")).isEqualTo(new Counts(1, 0, 0, 2));
    }

    @Test
    void aToolThatReportsAnErrorClosesNothing() {
        send(
                "",
                "{'tool':'lint','findings':[{'title':'A','severity':'low','cve':'CVE-2099-1000','purl':'pkg:npm/a@1'}]}");

        assertThat(send("", "{'tool':'lint','findings':[],'error':'no network'}"))
                .isEqualTo(new Counts(0, 0, 0, 0));
        assertThat(send("", "{'tool':'lint','findings':[]}")).isEqualTo(new Counts(0, 0, 0, 1));
    }

    @Test
    void anEmptyListWithoutAToolOrCategoryClosesNothing() {
        upload("", ",Pentest one,High,,,a.py,", ",Pentest two,High,,,,https://shop.example/");

        assertThat(upload("")).isEqualTo(new Counts(0, 0, 0, 0));
        assertThat(send("&format=generic", "{'findings':[]}")).isEqualTo(new Counts(0, 0, 0, 0));
        assertThat(tenant.all("/findings", "findings")).hasSize(2);
    }

    private Counts upload(String query, String... rows) {
        return send(query, "id,title,severity,status,description,file,url\n" + String.join("\n", rows));
    }

    private Counts send(String query, String file) {
        byte[] bytes = file.replace('\'', '"').getBytes(UTF_8);
        return Counts.of(
                tenant.upload("repository=acme/shop" + query, bytes).ok().get("import"));
    }
}
