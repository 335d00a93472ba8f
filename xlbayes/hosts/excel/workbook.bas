Option Explicit

Private WithEvents host As Application

' Excel may refuse descriptions until a workbook is showing, so this tries again until it works.
Private Sub Workbook_Open()
    Set host = Application
    Describe
End Sub

Private Sub host_WorkbookActivate(ByVal Wb As Workbook)
    Describe
End Sub

Private Sub Describe()
    On Error GoTo later
    DescribeFunctions
    Set host = Nothing
later:
    ThisWorkbook.Saved = True
End Sub
