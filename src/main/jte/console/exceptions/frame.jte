@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.identity.Permission
@import gg.jte.Content
@import java.util.List
@import java.util.Map
@param PageContext page
@param String tab
@param Content content
!{boolean mayAsk = page.may(Permission.TRIAGE);}
!{List<String> names = mayAsk ? List.of("waiting", "mine", "decided", "expiring") : List.of("waiting", "decided", "expiring");}
!{Map<String, Option> tabs = Map.of("waiting", new Option("/app/exceptions", "Waiting"),
    "mine", new Option("/app/exceptions?show=mine", "Your requests"), "decided", new Option("/app/exceptions?show=decided", "Decided"),
    "expiring", new Option("/app/exceptions/expiring", "Expiring soon"));}
@template.console.layout.shell(page = page, title = "Exceptions", content = @`
  @template.console.component.tabs(label = "Exceptions", tabs = names.stream().map(tabs::get).toList(), current = names.indexOf(tab))
  ${content}
`)
