@import dev.merlon.console.Display
@import dev.merlon.console.findings.*
@param dev.merlon.console.PageContext page
@param FindingPanel panel
@param int maxRows
<%-- What is wrong and how to fix it: all that is needed to decide. --%>
!{var evidence = panel.evidence();}
@template.console.findings.decision(page = page, panel = panel)
@if(panel.hasMessage() || !panel.row().place().isEmpty() || panel.secret() != null)
  <section>
    @if(panel.hasMessage())<p class="plain-text">${panel.row().summary().message()}</p>@endif
    @template.console.findings.code(page = page, panel = panel)
  </section>
@endif
@if(!evidence.dataFlow().isEmpty())
  <section>
    <h2>Data flow</h2>
    <ol class="flow">
      @for(int index = 0; index < evidence.dataFlow().size(); index++)
        !{var step = evidence.dataFlow().get(index);}
        <li>
          <span class="row wrap">
            <span class="muted small-text">${step.path()}${step.line() == 0 ? "" : ":" + step.line()}</span>
            @if(index == 0)<span class="badge accent">Source</span>@elseif(index == evidence.dataFlow().size() - 1)<span class="badge danger">Sink</span>@endif
          </span>
          <code>${step.message()}</code>
        </li>
      @endfor
    </ol>
  </section>
@endif
@template.console.findings.fix(page = page, panel = panel)
@template.console.findings.advisories(page = page, panel = panel, maxRows = maxRows)
@if(!evidence.others().isEmpty())
  <section>
    <h2>Evidence</h2>
    <dl class="evidence-facts">
      @for(var fact : evidence.others().entrySet())
        <dt>${fact.getKey()}</dt>
        <dd>@if(fact.getValue().contains("\n") || fact.getValue().length() > 80)<pre class="code-block" tabindex="0">${fact.getValue()}</pre>@else<code>${fact.getValue()}</code>@endif</dd>
      @endfor
    </dl>
  </section>
@endif
@if(panel.hasDescription() || !panel.references().isEmpty())
  <section>
    <h2>About this rule</h2>
    @if(panel.hasDescription())@template.console.component.markdown(text = evidence.description())@endif
    <ul class="plain-list small-text">
      @for(String reference : panel.references())<li class="truncate">@template.console.component.webLink(url = reference)</li>@endfor
    </ul>
  </section>
@endif
@template.console.findings.occurrences(panel = panel, maxRows = maxRows)
