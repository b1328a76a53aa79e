@import dev.merlon.console.Display
@import dev.merlon.domain.Severity
@param Severity severity
<span class="severity" data-severity="${severity.name()}">${severity == Severity.INFORMATIONAL ? "Info" : Display.label(severity)}</span>
