@import dev.merlon.console.*
@import dev.merlon.domain.Kind
@import dev.merlon.findings.FindingStatus
@import dev.merlon.identity.Permission
@param PageContext page
@param dev.merlon.console.findings.FindingPanel panel
@param int maxRows
!{var advisories = panel.advisories();}
@if(!advisories.isEmpty())
  <section>
    <h2>Advisories <span class="badge">${Display.number(advisories.size())}</span></h2>
    <div>
      @for(var advisory : advisories.subList(0, Math.min(maxRows, advisories.size())))
        !{var text = panel.advisoryTexts().get(advisory.id());}
        !{boolean isAllowlisted = advisory.allowlist() != null || advisory.suppression() != null;}
        <details class="advisory" open="${advisories.size() == 1}">
          <summary>
            <span class="row wrap">
              @template.console.component.severity(severity = advisory.severity())
              <strong>${advisory.id()}</strong>
              @if(advisory.isExploited())<span class="badge danger">Exploited</span>@endif
              @if(isAllowlisted)<span class="badge">${Display.label(advisory.status())}</span>@endif
              <span class="muted small-text advisory-fix">
                ${panel.row().finding().kind() == Kind.CONTAINER ? advisory.packageName() + " " + advisory.version() + " ·" : ""}
                ${advisory.fixedVersion().isEmpty() ? "No fix" : "Fixed in " + advisory.fixedVersion()}
              </span>
            </span>
            @if(text != null && !text.title().isEmpty())<span class="muted small-text truncate">${text.title()}</span>@endif
          </summary>
          <div class="stack tight">
            @if(advisory.allowlist() != null)<p class="alert plain-text">${advisory.allowlist().reason()}</p>@endif
            @if(text != null)
              @template.console.component.markdown(text = text.description())
              <p class="muted small-text">
                ${text.cvss() == null ? "" : "CVSS " + text.cvss().score() + " " + text.cvss().vector()}
                ${advisory.aliases().isEmpty() ? "" : "Also known as " + String.join(", ", advisory.aliases()) + "."}
              </p>
              <ul class="plain-list small-text">
                @for(String reference : text.references().stream().limit(3).toList())<li class="truncate">@template.console.component.webLink(url = reference)</li>@endfor
              </ul>
            @endif
            <p class="row wrap">
              @if(page.may(Permission.TRIAGE) && (advisory.allowlist() != null || advisory.status() == FindingStatus.OPEN))
                @template.console.component.drawerButton(style = "small", label = isAllowlisted ? "Reopen this advisory" : "Allowlist this advisory",
                    url = panel.row().action(isAllowlisted ? "unallowlist" : "allowlist").with("advisory", advisory.id()).url())
              @endif
              <a class="button small quiet" href="${Link.FINDINGS.with("cve", advisory.id()).url()}">Where else is it?</a>
            </p>
          </div>
        </details>
      @endfor
    </div>
    @if(advisories.size() > maxRows)<p><a href="${panel.row().link().with("rows", "all").url()}">Show all ${Display.number(advisories.size())}</a></p>@endif
  </section>
@endif
