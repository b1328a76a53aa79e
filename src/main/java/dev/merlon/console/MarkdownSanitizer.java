package dev.merlon.console;

import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.TextNode;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;
import org.springframework.web.util.HtmlUtils;

/** Turns a scanner's or a user's Markdown into HTML that has text and web links, and loads nothing. */
public final class MarkdownSanitizer {
    private static final Parser PARSER = Parser.builder().build();

    /** HTML in a finding is usually the code that it is about, so it is shown as text and not dropped. */
    private static final HtmlRenderer RENDERER =
            HtmlRenderer.builder().escapeHtml(true).build();

    private static final Cleaner CLEANER = new Cleaner(new Safelist()
            .addTags("p", "br", "hr", "em", "strong", "code", "pre", "blockquote", "ul", "ol", "li", "a")
            .addAttributes("a", "href")
            .addAttributes("ol", "start")
            .addProtocols("a", "href", "http", "https")
            .addEnforcedAttribute("a", "rel", "noopener noreferrer nofollow")
            .addEnforcedAttribute("a", "target", "_blank"));

    private MarkdownSanitizer() {}

    public static String toHtml(String markdown) {
        Document document;
        try {
            document = Jsoup.parseBodyFragment(RENDERER.render(PARSER.parse(markdown)));
        } catch (StackOverflowError nestedTooDeeply) {
            // The library recurses once for each level of quotes, lists or emphasis, and has no limit of its own.
            return "<pre>" + HtmlUtils.htmlEscape(markdown) + "</pre>";
        }
        // The page's own headings give its outline, so the text's headings become bold lines.
        document.select("h1, h2, h3, h4, h5, h6").tagName("strong").wrap("<p></p>");
        document.select("img").forEach(image -> image.before(new TextNode(image.attr("alt"))));
        Document clean = CLEANER.clean(document);
        clean.select("a:not([href])").unwrap();
        clean.outputSettings().prettyPrint(false);
        return clean.body().html();
    }
}
