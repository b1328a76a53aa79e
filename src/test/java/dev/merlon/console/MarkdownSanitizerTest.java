package dev.merlon.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class MarkdownSanitizerTest {
    @Test
    void onlyWebLinksAreLinksAndNothingIsLoaded() {
        Document html = Jsoup.parse(MarkdownSanitizer.toHtml("""
                # Title
                [web](https://docs.example/a) [script](javascript:run()) [data](data:text/html,x) [here](/app/sign-out)
                [same scheme](//other.example) <mailto:a@example.com> ![picture](https://other.example/p.png)

                <script>run()</script> and `<b>`
                """));

        assertThat(html.select("a").eachAttr("href")).containsExactly("https://docs.example/a");
        assertThat(html.select("img, script, h1, b")).isEmpty();
        assertThat(html.text()).contains("Title", "script data here", "picture", "<script>run()</script>");
    }

    @Test
    void textThatIsNestedTooDeeplyIsShownAsItIs() {
        assertThat(Jsoup.parse(MarkdownSanitizer.toHtml(">".repeat(9_000) + " <i>deep"))
                        .text())
                .endsWith("<i>deep");
    }
}
