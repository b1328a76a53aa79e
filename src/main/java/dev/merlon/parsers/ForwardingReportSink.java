package dev.merlon.parsers;

import dev.merlon.domain.migration.PeerExport;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.vex.VexStatement;
import java.util.List;

/** Passes a parser's output on to another sink. A subclass overrides what it wants to change. */
public abstract class ForwardingReportSink implements ReportSink {
    private final ReportSink sink;

    protected ForwardingReportSink(ReportSink sink) {
        this.sink = sink;
    }

    @Override
    public Results startScan(Scan scan) {
        return sink.startScan(scan);
    }

    @Override
    public void warn(String warning) {
        sink.warn(warning);
    }

    @Override
    public void addStatements(List<VexStatement> statements) {
        sink.addStatements(statements);
    }

    @Override
    public void addExport(PeerExport export) {
        sink.addExport(export);
    }

    @Override
    public List<VexStatement> findStatementsWithoutFinding() {
        return sink.findStatementsWithoutFinding();
    }
}
