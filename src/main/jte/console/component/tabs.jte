@import dev.merlon.console.Option
@param String label
@param java.util.List<Option> tabs
@param int current
<nav class="tabs no-print" aria-label="${label}">
  @for(int index = 0; index < tabs.size(); index++)
    <a href="${tabs.get(index).value()}" aria-current="${index == current ? "page" : null}">${tabs.get(index).label()}</a>
  @endfor
</nav>
